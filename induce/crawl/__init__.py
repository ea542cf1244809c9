"""Saving a site's pages, from its address. Needs the extra [crawl]."""
