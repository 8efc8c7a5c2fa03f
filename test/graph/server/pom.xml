<?xml version="1.0" encoding="UTF-8"?>
<!-- Names the Neo4j server that `npm run test:graph` downloads. Nothing is built from it. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>trajectory-tips</groupId>
  <artifactId>neo4j-for-tests</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>org.neo4j.test</groupId>
      <artifactId>neo4j-harness</artifactId>
      <version>5.26.0</version>
    </dependency>
  </dependencies>
</project>
