<!-- For an image that logs with Logback. Everything goes to the pod's log, and to a file of bounded size for Flink's web UI. -->
<configuration>
  <property name="line" value="%d{yyyy-MM-dd HH:mm:ss,SSS} %-5level %-60.60logger{60} %X - %msg%n"/>
  <appender name="Pod" class="ch.qos.logback.core.ConsoleAppender">
    <encoder><pattern>${line}</pattern></encoder>
  </appender>
  <appender name="UI" class="ch.qos.logback.core.rolling.RollingFileAppender">
    <file>${log.file}</file>
    <encoder><pattern>${line}</pattern></encoder>
    <rollingPolicy class="ch.qos.logback.core.rolling.FixedWindowRollingPolicy">
      <fileNamePattern>${log.file}.%i</fileNamePattern>
      <maxIndex>3</maxIndex>
    </rollingPolicy>
    <triggeringPolicy class="ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy">
      <maxFileSize>50MB</maxFileSize>
    </triggeringPolicy>
  </appender>
  <root level="INFO">
    <appender-ref ref="Pod"/>
    <appender-ref ref="UI"/>
  </root>
</configuration>
