"""Score a model: python evaluate.py checkpoint=runs/pmi data=table2"""

from torchcog.cli.main import program

if __name__ == "__main__":
    program("evaluate")
