"""What repeats in each part of a piece, and its sections: finding, listing and drawing them."""
