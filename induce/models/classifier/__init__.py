"""The token classifier. Only `network`, `fitting` and `storage` need PyTorch."""
