"""The JS client and the Owlbear Rodeo extension, which the service serves as files."""
