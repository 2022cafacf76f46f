"""Model-written work for the sample class: slips in exercise 03's answers, and written answers."""

# name → (task, a piece of the model answer, what the student wrote instead)
MISTAKES = {
    "row means": ("center", "axis=0", "axis=1, keepdims=True"),
    "no centring": ("covariance", "center(X)", "X"),
    "n - 1": ("covariance", "len(X)", "(len(X) - 1)"),
    "long direction": ("variance_along", " / np.linalg.norm(a)", ""),
    "smallest first": ("principal_axes", "[::-1]", ""),
    "rows for columns": ("principal_axes", "vectors.T", "vectors"),
    "one step": ("power_iteration", "range(200)", "range(1)"),
}

# name → (answer, the rubric items that it earns or None to leave it unmarked, the marker's comment)
WRITTEN = {
    "good": (
        "The new unit makes that column's variance $100^2$ times larger, so the first axis is "
        "just that sensor. The arm moves as before and still needs two numbers, so my colleague "
        "is wrong. I would put the column back into degrees.",
        (0, 1, 2),
        "Clear and complete.",
    ),
    "partial": (
        "One column is now much bigger than the others, so it takes over the first component. "
        "I would standardise the data.",
        (0, 2),
        "Right cause and a good remedy. But is your colleague's conclusion correct?",
    ),
    "good too": (
        "Variance goes with the square of the scale, and PCA follows whichever feature has most. "
        "Nothing about the movement changed, so one number is not enough. Use the correlation "
        "matrix instead.",
        (0, 1, 2),
        "All three points, briefly made.",
    ),
    "no remedy": (
        "The elbow's readings now vary 10,000 times as much and swamp the rest. That is an "
        "accident of units, and tells us nothing new about how the arm writes.",
        (0, 1),
        "Well explained. What would you do about it?",
    ),
    "no cause": (
        "I disagree with them, since the letters are as two-dimensional as ever. Every angle "
        "should be measured in the same unit before we run PCA.",
        (1, 2),
        "Right, but why did the share jump?",
    ),
    "unmarked": ("The shares changed because PCA depends on the units of each feature.", None, ""),
    "unmarked too": ("It is right: one component explains nearly everything now.", None, ""),
}
