<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>company</groupId><artifactId>all</artifactId><version>1</version></parent>
  <artifactId>modern</artifactId>
  <properties>
    <maven.compiler.release>25</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>
  <dependencies>
    <dependency>
      <groupId>org.testng</groupId><artifactId>testng</artifactId><version>7.10.2</version><scope>test</scope>
    </dependency>
  </dependencies>
</project>
