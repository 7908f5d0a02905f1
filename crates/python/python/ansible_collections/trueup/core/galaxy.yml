namespace: trueup
name: core
version: 0.1.0
description: Makes F5 BIG-IP, F5OS and Azure resources match a desired state
readme: README.md
authors: [The trueup authors]
license: [MIT]
tags: [networking, cloud, f5, azure]
build_ignore: [__pycache__]
