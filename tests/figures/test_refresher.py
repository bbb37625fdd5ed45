import numpy as np

from nnbook.figures import refresher as figures


def texts(picture):
    return [text.get_text() for text in picture.figure.axes[0].texts]


def test_the_working_under_a_product_uses_the_chosen_row_and_column():
    A, B = np.array([[1, 2], [3, 4]]), np.array([[5, 6, 7], [8, 9, 0]])
    assert "1 × 6 + 2 × 9 = 24" in texts(figures.matrix_product(A, B, row=0, column=1))


def test_a_column_and_a_vector_are_both_drawn_stretched():
    column, vector = np.array([[1], [2]]), np.array([5, 7])
    sign, _, *drawn = texts(figures.broadcasting(column, vector, subtract=True))
    assert sign == "−"
    assert drawn[:5] == ["1", "1", "2", "2", "shape (2, 1)"]
    assert drawn[5:10] == ["5", "7", "5", "7", "shape (2,)"]
    assert drawn[10:15] == ["−4", "−6", "−3", "−5", "shape (2, 2)"]
