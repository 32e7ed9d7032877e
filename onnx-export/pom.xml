<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.wasserstein</groupId>
    <artifactId>tribuo-wasserstein-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>tribuo-wasserstein-onnx</artifactId>
  <description>Checked ONNX export, and exported models on ONNX Runtime as Tribuo models</description>

  <properties>
    <module.name>dev.wasserstein.onnx</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.wasserstein</groupId>
      <artifactId>tribuo-wasserstein</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.microsoft.onnxruntime</groupId>
      <artifactId>${onnxruntime.artifact}</artifactId>
      <version>${onnxruntime.version}</version>
    </dependency>

    <dependency>
      <groupId>org.tribuo</groupId>
      <artifactId>tribuo-onnx</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
