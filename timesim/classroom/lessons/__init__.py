"""Lessons: files in each game's `data/lessons/`, shown as served pages and in notebooks.

A lesson's activities know neither a socket nor a widget. Each turns a pupil's answer into a plain
view, which `widgets/classroom/activities.js` draws in both places.
"""
