<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.offsetlab</groupId>
    <artifactId>offsetlab-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>offsetlab-launcher</artifactId>
  <description>The logic behind ./lab. Its dependencies are also what a notebook can import.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.offsetlab</groupId>
      <artifactId>offsetlab</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
    </dependency>
    <dependency>
      <groupId>org.xerial</groupId>
      <artifactId>sqlite-jdbc</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>runtime</scope>
    </dependency>

    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>classpath</id>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputFile>${project.build.directory}/classpath.txt</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <!-- No Maven repository has IJava. The environment of ./lab holds it, beside the JDK. -->
  <profiles>
    <profile>
      <id>ijava</id>
      <activation>
        <file>
          <exists>${java.home}/../../share/jupyter/kernels/java/ijava-1.4.0.jar</exists>
        </file>
      </activation>
      <dependencies>
        <dependency>
          <groupId>io.github.spencerpark</groupId>
          <artifactId>ijava</artifactId>
          <version>1.4.0</version>
          <scope>system</scope>
          <systemPath>${java.home}/../../share/jupyter/kernels/java/ijava-1.4.0.jar</systemPath>
        </dependency>
      </dependencies>
    </profile>
    <profile>
      <id>no-ijava</id>
      <activation>
        <file>
          <missing>${java.home}/../../share/jupyter/kernels/java/ijava-1.4.0.jar</missing>
        </file>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <excludes combine.children="append">
                <exclude>**/launcher/kernel/**</exclude>
              </excludes>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
