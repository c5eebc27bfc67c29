"""Train a model: python train.py model=online_pmi m=256 alpha=0.7"""

from torchcog.cli.main import program

if __name__ == "__main__":
    program("train")
