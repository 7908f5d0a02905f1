# Two hundred BIG-IP applications from one list and one module.
#
#   trueup apply targets.yaml examples/applications
#
# list.yaml has the list, and application.yaml says what one application is.
format: 2
resources:
  - for_each: ${{ applications }}
    module: application.yaml
    params: ${{ item }}
    manage: all
