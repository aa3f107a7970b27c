"""One module for each group of routes. All are found and served by `routing.all_routes`."""
