from mdl_ls.cli import main

if __name__ == "__main__":
    main(prog_name="mdl-ls")
