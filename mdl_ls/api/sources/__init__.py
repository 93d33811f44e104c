"""The places that hold the files which a model names. Rules never see these, only a `FileIndex` made from them."""
