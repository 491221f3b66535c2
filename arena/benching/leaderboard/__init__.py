"""One static page from the bench folders of any lab. It plays and scores nothing again."""
