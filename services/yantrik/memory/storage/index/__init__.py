"""What is held in RAM to answer reads. All of it is rebuilt from the store at each start."""
