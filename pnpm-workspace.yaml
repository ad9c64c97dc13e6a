packages:
  - packages/*
  - examples
  - bench

# esbuild's binary comes in a platform package, so its install script has nothing to do. That of core-js prints a banner.
ignoredBuiltDependencies:
  - core-js
  - esbuild

# Lets `npm start` and `npm test` run where nobody can answer a prompt.
confirmModulesPurge: false
updateNotifier: false
