"""The memory service's actions, a module for each topic. Every action in this folder is served.

An action takes the call, its checked arguments, and then any parts of the service that it needs.
It gets each part by its type, from ../parts.py. Its result's type is in contracts/memory/.
"""
