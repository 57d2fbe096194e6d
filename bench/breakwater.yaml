# All else is as shipped. These only make room for 10,000 streams and 100,000-token prompts.
max_concurrency: 20000
context_length: 131072
