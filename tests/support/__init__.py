"""What the tests and the experiments share: servers, a browser, redesigned sites and other programs."""
