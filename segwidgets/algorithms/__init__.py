"""One module per lesson topic. They know nothing of widgets or matplotlib."""
