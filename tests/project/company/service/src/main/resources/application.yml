# Not YAML until the build has filled it in.
shop:
  name: @project.artifactId@
