"""How fast and how right sight is, beside stock RapidOCR."""
