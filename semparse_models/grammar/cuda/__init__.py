"""The CKY engine on a GPU, through CuPy. CuPy is imported only when a device is opened."""
