"""Reading a model's reply as an answer, and the schemas that hold it to that shape."""
