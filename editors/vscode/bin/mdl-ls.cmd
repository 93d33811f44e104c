@"%~dp0..\python\python.exe" -I -m mdl_ls %*
