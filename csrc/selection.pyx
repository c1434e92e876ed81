"""Choose groups that share no item: max-product belief propagation, then a bounded search."""

cimport numpy as cnp
from libc.math cimport fabs
from libc.stdlib cimport calloc, free, qsort

cnp.import_array()

ctypedef Py_ssize_t Index

cdef enum:
    DEEPEST = 512  # items in a component that the search takes on

cdef struct Ranked:
    double key
    Index group

cdef struct Problem:
    # A slot is one group's hold on one item.
    const Index* bounds
    const Index* item_of
    const double* weights
    Index* group_of
    Index* holder_bounds
    Index* holders
    double* offer  # by slot: what the group is worth to the item
    double* price  # by slot: what the item could get from another group
    double* share  # by item: the most that it can add to any choice
    char* taken
    char* trying
    char* chosen
    # The component in hand.
    Index* items
    Index item_count
    Ranked* groups
    Index group_count
    double best
    Index steps_left


cdef int best_first(const void* a, const void* b) noexcept nogil:
    cdef const Ranked* p = <const Ranked*>a
    cdef const Ranked* q = <const Ranked*>b
    if p.key != q.key:
        return -1 if p.key > q.key else 1
    return -1 if p.group < q.group else p.group > q.group


cdef void gather(Problem* p, Index start, char* seen_item, char* seen_group) noexcept nogil:
    cdef Index done = 0, k, slot, group
    p.items[0], p.item_count, p.group_count = start, 1, 0
    seen_item[start] = True
    while done < p.item_count:
        for k in range(p.holder_bounds[p.items[done]], p.holder_bounds[p.items[done] + 1]):
            group = p.group_of[p.holders[k]]
            if seen_group[group]:
                continue
            seen_group[group] = True
            p.groups[p.group_count].group = group
            p.group_count += 1
            for slot in range(p.bounds[group], p.bounds[group + 1]):
                if not seen_item[p.item_of[slot]]:
                    seen_item[p.item_of[slot]] = True
                    p.items[p.item_count] = p.item_of[slot]
                    p.item_count += 1
        done += 1


cdef void propagate(Problem* p, Index rounds) noexcept nogil:
    """Pass damped messages, and leave each group's belief in its `key`."""
    cdef Index _, i, k, slot, group
    cdef double belief, first, second, change, moved
    for _ in range(rounds + 1):
        for i in range(p.group_count):
            group = p.groups[i].group
            belief = p.weights[group]
            for slot in range(p.bounds[group], p.bounds[group + 1]):
                belief -= p.price[slot]
            for slot in range(p.bounds[group], p.bounds[group + 1]):
                p.offer[slot] = belief + p.price[slot]
            p.groups[i].key = belief
        moved = 0
        for i in range(p.item_count):
            first = second = 0
            for k in range(p.holder_bounds[p.items[i]], p.holder_bounds[p.items[i] + 1]):
                second = max(second, min(first, p.offer[p.holders[k]]))
                first = max(first, p.offer[p.holders[k]])
            for k in range(p.holder_bounds[p.items[i]], p.holder_bounds[p.items[i] + 1]):
                slot = p.holders[k]
                change = (second if p.offer[slot] == first else first) - p.price[slot]
                p.price[slot] += 0.5 * change
                moved = max(moved, fabs(change))
        if moved < 1e-4:
            break


cdef inline bint is_free(const Problem* p, Index group) noexcept nogil:
    cdef Index slot
    for slot in range(p.bounds[group], p.bounds[group + 1]):
        if p.taken[p.item_of[slot]]:
            return False
    return True


cdef inline double mark(Problem* p, Index group, bint taken) noexcept nogil:
    """Take or release a group's items, and return their shares."""
    cdef Index slot
    cdef double shares = 0
    for slot in range(p.bounds[group], p.bounds[group + 1]):
        p.taken[p.item_of[slot]] = taken
        shares += p.share[p.item_of[slot]]
    return shares


cdef void settle(Problem* p) noexcept nogil:
    cdef Index i, group
    qsort(p.groups, p.group_count, sizeof(Ranked), best_first)
    p.best = 0
    for i in range(p.group_count):
        group = p.groups[i].group
        if is_free(p, group):
            mark(p, group, True)
            p.chosen[group] = True
            p.best += p.weights[group]
    for i in range(p.item_count):
        p.taken[p.items[i]] = False


cdef void search(Problem* p, Index position, double total, double hope) noexcept nogil:
    """Branch on the first open item. `hope` is the most that the open items can still add."""
    cdef Index k, group, item
    if total + hope <= p.best * (1 + 1e-12) or p.steps_left <= 0:
        return
    p.steps_left -= 1
    while position < p.item_count and p.taken[p.items[position]]:
        position += 1
    if position == p.item_count:
        if total > p.best:
            p.best = total
            for k in range(p.group_count):
                p.chosen[p.groups[k].group] = p.trying[p.groups[k].group]
        return
    item = p.items[position]
    for k in range(p.holder_bounds[item], p.holder_bounds[item + 1]):
        group = p.group_of[p.holders[k]]
        if is_free(p, group):
            p.trying[group] = True
            search(p, position + 1, total + p.weights[group], hope - mark(p, group, True))
            mark(p, group, False)
            p.trying[group] = False
    p.taken[item] = True
    search(p, position + 1, total, hope - p.share[item])
    p.taken[item] = False


cdef void index_holders(Problem* p, Index groups, Index items) noexcept nogil:
    cdef Index group, slot, item
    for group in range(groups):
        if p.weights[group] > 0:
            for slot in range(p.bounds[group], p.bounds[group + 1]):
                item = p.item_of[slot]
                p.group_of[slot] = group
                p.holder_bounds[item + 2] += 1
                p.share[item] = max(p.share[item], p.weights[group] / (p.bounds[group + 1] - p.bounds[group]))
    for item in range(items):
        p.holder_bounds[item + 2] += p.holder_bounds[item + 1]
    for group in range(groups):
        if p.weights[group] > 0:
            for slot in range(p.bounds[group], p.bounds[group + 1]):
                p.holders[p.holder_bounds[p.item_of[slot] + 1]] = slot
                p.holder_bounds[p.item_of[slot] + 1] += 1


def select(cnp.ndarray members, cnp.ndarray bounds, cnp.ndarray weights, Index rounds, Index steps):
    cdef Problem p
    cdef Index slots = members.shape[0], groups = weights.shape[0], items = 0, item, i
    cdef double hope
    p.item_of, p.bounds = <const Index*>cnp.PyArray_DATA(members), <const Index*>cnp.PyArray_DATA(bounds)
    p.weights = <const double*>cnp.PyArray_DATA(weights)
    for i in range(slots):
        if not 0 <= p.item_of[i] < 1 << 24:
            raise ValueError(f"items are numbered from 0 to {(1 << 24) - 1}, not {p.item_of[i]}")
        items = max(items, p.item_of[i] + 1)

    cdef void* memory = calloc(4 * slots + 4 * items + 3 * groups + 2, 8)
    if memory == NULL:
        raise MemoryError
    p.offer = <double*>memory
    p.price = p.offer + slots
    p.share = p.price + slots
    p.groups = <Ranked*>(p.share + items)
    p.group_of = <Index*>(p.groups + groups)
    p.holders = p.group_of + slots
    p.holder_bounds = p.holders + slots
    p.items = p.holder_bounds + items + 2
    p.taken = <char*>(p.items + items)
    p.trying = p.taken + items
    p.chosen = p.trying + groups
    cdef char* seen_group = p.chosen + groups
    cdef char* seen_item = seen_group + groups
    try:
        with nogil:
            index_holders(&p, groups, items)
            for item in range(items):
                if seen_item[item]:
                    continue
                gather(&p, item, seen_item, seen_group)
                propagate(&p, rounds)
                settle(&p)
                if p.item_count <= DEEPEST:
                    hope, p.steps_left = 0, steps
                    for i in range(p.item_count):
                        hope += p.share[p.items[i]]
                    search(&p, 0, 0, hope)
        return [i for i in range(groups) if p.chosen[i]]
    finally:
        free(memory)
