from torchcog.cli.main import program

program()
