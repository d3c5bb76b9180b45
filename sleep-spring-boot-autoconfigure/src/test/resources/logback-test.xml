<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %level [%thread] %logger{0}: %msg%n%ex{12}</pattern>
    </encoder>
    <!-- Tests read info lines through LogCapture; -Dtest.log=INFO shows them. -->
    <filter class="ch.qos.logback.classic.filter.ThresholdFilter">
      <level>${test.log:-ERROR}</level>
    </filter>
  </appender>
  <logger name="io.sleepsync" level="DEBUG"/>
  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
