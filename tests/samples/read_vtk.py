"""Reads each frame of a .pvd with VTK's own reader, and prints the means of its arrays as JSON."""

import json
import sys
from pathlib import Path
from xml.etree import ElementTree

from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader


def mean_of(array):
    values = vtk_to_numpy(array)
    return values.reshape(len(values), -1).mean(axis=0, dtype="float64").tolist()


def summary_of(path):
    reader = vtkXMLPolyDataReader()
    reader.SetFileName(str(path))
    reader.Update()
    data = reader.GetOutput()
    summary = {
        "time": data.GetFieldData().GetArray("TimeValue").GetValue(0),
        "points": data.GetNumberOfPoints(),
        "cells": data.GetNumberOfCells(),
        "points_in_cells": data.GetVerts().GetNumberOfConnectivityIds(),
        "position": mean_of(data.GetPoints().GetData()),
    }
    if data.GetNumberOfPolys() > 0:
        return summary | {"solid": mean_of(data.GetCellData().GetArray("solid"))}
    for name in ("id", "velocity", "pressure", "density"):
        summary[name] = mean_of(data.GetPointData().GetArray(name))
    return summary


series = Path(sys.argv[1])
frames = ElementTree.parse(series).iter("DataSet")
print(json.dumps([summary_of(series.parent / frame.get("file")) for frame in frames]))
