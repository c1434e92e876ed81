# Results that hold plain numbers and make arrays only when asked: an array costs as much as the fit.
# Each pickles as the named tuple with the same fields, which no instruction set's module owns.

@cython.final
@cython.freelist(8)
cdef class Line:
    cdef LineFit fit

    @property
    def point(self):
        return new_pair(self.fit.point.x, self.fit.point.y)

    @property
    def direction(self):
        return new_pair(self.fit.direction.x, self.fit.direction.y)

    @property
    def rms(self):
        return self.fit.rms

    def __repr__(self):
        return results.describe(self, results.Lines._fields)

    def __reduce__(self):
        return results.Lines, (self.point, self.direction, self.rms)


@cython.final
@cython.freelist(8)
cdef class Arc:
    cdef ArcFit fit

    @property
    def center(self):
        return new_pair(self.fit.center.x, self.fit.center.y)

    @property
    def radius(self):
        return self.fit.radius

    @property
    def rms(self):
        return self.fit.rms

    def __repr__(self):
        return results.describe(self, results.Arcs._fields)

    def __reduce__(self):
        return results.Arcs, (self.center, self.radius, self.rms)


@cython.final
@cython.freelist(8)
cdef class Box:
    cdef BoxFit fit

    @property
    def center(self):
        return new_pair(self.fit.center.x, self.fit.center.y)

    @property
    def size(self):
        return new_pair(self.fit.long_side, self.fit.short_side)

    @property
    def angle(self):
        return angle_of(&self.fit)

    @property
    def area(self):
        return self.fit.long_side * self.fit.short_side

    def __repr__(self):
        return results.describe(self, results.Boxes._fields)

    def __reduce__(self):
        return results.Boxes, (self.center, self.size, self.angle, self.area)
