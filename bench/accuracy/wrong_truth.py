"""Sketches whose labels are at fault. They are scored like any other, but no doubt can be expected there."""

WRONG_TRUTH = {
    "circuits/w04-23": "two resistors as one",
    "circuits/w07-30": "two resistors as one",
    "circuits/w07-34": "two resistors as one",
    "circuits/w10-22": "a source with no label",
    "flowcharts/w04-7": "an arrow with no ends",
    "flowcharts/w30-7": "an arrow with no ends",
    "flowcharts/w31-7": "an arrow with no ends",
    "flowcharts/w07-4": "an arrow as text",
    "flowcharts/w31-9": "an arrow as text",
    "flowcharts/w34-4": "an arrow as a process",
    "flowcharts/w33-5": "a speck as a shape",
    "flowcharts/w34-5": "a speck as a shape",
    "flowcharts/w12-7b": "noted with the corpus",
    "flowcharts/w31-5b": "noted with the corpus",
    "flowcharts/w35-2b": "noted with the corpus",
}
