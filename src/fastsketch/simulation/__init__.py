"""Simulating a drawn circuit with ngspice."""

from fastsketch.simulation.ngspice import SimulationError
from fastsketch.simulation.results import Simulation
from fastsketch.simulation.running import simulate

__all__ = ["Simulation", "SimulationError", "simulate"]
