"""The steps of scaling, turning, moving and mirroring a whole model."""
