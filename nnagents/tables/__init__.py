"""Reading users' files into DataFrames."""
