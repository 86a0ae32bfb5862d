"""The guarded network: URLs, the address policy, connections and bounded bodies.

Nothing is imported here, because `import pagewell` should not pay for the HTTP client.
"""
