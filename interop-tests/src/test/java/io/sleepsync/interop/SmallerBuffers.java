package io.sleepsync.interop;

import org.springframework.boot.tomcat.TomcatConnectorCustomizer;
import org.springframework.context.annotation.Bean;

/** The settings that docs/protocol.md gives for many waiting clients on Tomcat. */
class SmallerBuffers {

    @Bean
    TomcatConnectorCustomizer tomcatBuffers() {
        return connector -> {
            connector.setProperty("socket.directBuffer", "true");
            connector.setProperty("socket.appReadBufSize", "1024");
            connector.setProperty("maxTrailerSize", "256");
        };
    }
}
