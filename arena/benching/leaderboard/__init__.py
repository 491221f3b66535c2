"""One static page from the bench folders of any lab, with every score worked out again from the replies."""
