import os

pytest_plugins = ["stand_in_hub"]

# The unbroken run needs the jobs' thread count: another one sums in another order, and the last bits differ.
os.environ["OMP_NUM_THREADS"] = "1"
