"""CTC prefix beam search, guided by a word list that backs off to letter trigrams.

Labels 0 to 25 are the small letters and 26 to 51 the capitals, 62 is the space, and the last is the blank.
"""

import numpy as np

from libc.math cimport exp, log
from libc.stdint cimport uint64_t
from libc.stdlib cimport free, malloc

cdef enum:
    LETTERS = 26
    SPACE = 62
    EDGE = 26  # In a trigram: the start or the end of a word.
    MOST_LABELS = 128

# A label less likely than this at a frame is not tried there.
cdef double FAINT = -9.0
# The log chances of a capital after a small letter, and of a small letter after two capitals.
cdef double ODD_CASE = -3.0


cdef struct Prefix:
    uint64_t key, parent_key
    int link, label, capitals  # `link` is the text's place in the chain of labels; -1 for no text.
    double blank, solid  # The chance of the paths that end in a blank, and of those that end in `label`.
    double prior, rank
    double closed, spelt  # The log chances of the finished words, and of the open word by trigrams.
    int node, first, second


cdef class Language:
    """Log chances of text. The word list is a trie in breadth-first order, with the root at 0."""

    cdef const unsigned char[::1] letters
    cdef const int[::1] children
    cdef const float[::1] through, ending
    cdef const float[:, :, ::1] trigrams
    cdef double unlisted, sign, weight, bonus

    def __init__(self, letters, children, through, ending, trigrams, *, unlisted, sign, weight, bonus):
        self.letters, self.children, self.through, self.ending = letters, children, through, ending
        self.trigrams = trigrams
        self.unlisted, self.sign, self.weight, self.bonus = unlisted, sign, weight, bonus

    cdef double either(self, double listed, double spelt) noexcept nogil:
        spelt += self.unlisted
        return max(listed, spelt) + log(1 + exp(-abs(listed - spelt)))

    cdef void close(self, Prefix* p) noexcept nogil:
        if p.second != EDGE:
            p.spelt += self.trigrams[p.first, p.second, EDGE]
            p.closed += self.either(self.ending[p.node] if p.node >= 0 else -1e9, p.spelt)
        p.node, p.first, p.second, p.spelt, p.capitals = 0, EDGE, EDGE, 0, 0
        p.prior = exp(self.weight * p.closed)

    cdef void extend(self, Prefix* p, int label) noexcept nogil:
        cdef int child, letter = label % LETTERS, parent = p.node
        cdef bint is_capital = label >= LETTERS
        p.closed += self.bonus
        if label >= 2 * LETTERS:
            # The word after a space pays for it, or short words would run together.
            p.closed += self.sign if label != SPACE else 0
            self.close(p)
            return
        if p.second != EDGE and (p.capitals == 0 if is_capital else p.capitals > 1):
            p.closed += ODD_CASE
        p.capitals = p.capitals + 1 if is_capital else 0
        p.node = -1
        if parent >= 0:
            for child in range(self.children[parent], self.children[parent + 1]):
                if self.letters[child] == letter:
                    p.node = child
        p.spelt += self.trigrams[p.first, p.second, letter]
        p.first, p.second = p.second, letter
        cdef double so_far = self.either(self.through[p.node] if p.node >= 0 else -1e9, p.spelt)
        p.prior = exp(self.weight * (p.closed + so_far))


cdef int offer(Prefix* kept, int count, int width, Prefix* p) noexcept nogil:
    """Put `p` in its place among the best `width` prefixes, and return how many there now are."""
    cdef int at = min(count, width - 1)
    p.rank = (p.blank + p.solid) * p.prior
    if p.rank <= (kept[at].rank if count == width else 0):
        return count
    while at and kept[at - 1].rank < p.rank:
        kept[at] = kept[at - 1]
        at -= 1
    kept[at] = p[0]
    return min(count + 1, width)


cdef inline double entering(const Prefix* p, int label) noexcept nogil:
    """Return the chance of the paths that `label` would lengthen. A repeat needs a blank before it."""
    return p.blank if label == p.label else p.blank + p.solid


def search(const float[:, ::1] scores, int width, Language language=None):
    """Return the likeliest texts, best first: each one's labels, log chance and weighted log prior."""
    cdef int frames = scores.shape[0], blank = scores.shape[1] - 1, count = 1, links = 0
    cdef int t, i, j, label, found, choices
    cdef double scale = 0, shift = 0, best, closed, drift
    cdef double chance[MOST_LABELS]
    cdef int tried[MOST_LABELS]
    cdef bint guided = language is not None
    cdef Prefix p
    if not 0 < blank < MOST_LABELS or width < 1:
        raise ValueError("the scores or the width do not fit this kernel")
    cdef int[:, ::1] chain = np.empty((frames * width + 1, 2), np.intc)
    cdef unsigned char[:, ::1] taken = np.zeros((width, blank), np.uint8)
    cdef Prefix* memory = <Prefix*>malloc(2 * width * sizeof(Prefix))
    if not memory:
        raise MemoryError
    cdef Prefix* beam = memory
    cdef Prefix* after = memory + width
    beam[0] = Prefix(1, 0, -1, -1, 0, 1, 0, 1, 1, 0, 0, 0, EDGE, EDGE)
    with nogil:
        for t in range(frames):
            choices = 0
            for label in range(blank):
                chance[label] = exp(scores[t, label]) if scores[t, label] > FAINT else 0
                if chance[label]:
                    tried[choices] = label
                    choices += 1
            chance[blank] = exp(max(scores[t, blank], -30))
            found = 0
            for i in range(count):
                p = beam[i]
                p.blank = (p.blank + p.solid) * chance[blank]
                p.solid = p.solid * chance[p.label] if p.label >= 0 else 0
                for j in range(count if p.label >= 0 and chance[p.label] else 0):
                    if beam[j].key == p.parent_key:
                        p.solid += entering(&beam[j], p.label) * chance[p.label]
                        taken[j, p.label] = 1
                found = offer(after, found, width, &p)
            for i in range(count):
                for j in range(choices):
                    label = tried[j]
                    if taken[i, label]:
                        taken[i, label] = 0
                        continue
                    p = beam[i]
                    p.blank, p.solid = 0, entering(&p, label) * chance[label]
                    if found == width and 8 * p.solid * p.prior < after[width - 1].rank:
                        continue
                    p.parent_key, p.key = p.key, p.key * 6364136223846793005ULL + label + 1
                    p.key ^= p.key >> 29
                    # A link below -1 marks a prefix whose place in the chain is not yet written.
                    p.link, p.label = -3 - p.link, label
                    if guided:
                        language.extend(&p, label)
                    found = offer(after, found, width, &p)
            beam, after, count = after, beam, found
            # Rescale, or a long line's chances would fall below what a double holds.
            best, closed = beam[0].blank + beam[0].solid, beam[0].closed
            scale, shift = scale + log(best), shift + closed
            drift = exp(-language.weight * closed) if guided else 1
            for i in range(count):
                beam[i].blank, beam[i].solid = beam[i].blank / best, beam[i].solid / best
                beam[i].closed, beam[i].prior = beam[i].closed - closed, beam[i].prior * drift
                if beam[i].link < -1:
                    chain[links, 0], chain[links, 1] = -3 - beam[i].link, beam[i].label
                    beam[i].link = links
                    links += 1
    results = []
    for i in range(count):
        p, labels = beam[i], bytearray()
        while p.link >= 0:
            labels.append(chain[p.link, 1])
            p.link = chain[p.link, 0]
        labels.reverse()
        if guided:
            language.close(&p)
        prior = language.weight * (p.closed + shift) if guided else 0.0
        results.append((labels, scale + log(p.blank + p.solid), prior))
    free(memory)
    return sorted(results, key=lambda result: -result[1] - result[2])
