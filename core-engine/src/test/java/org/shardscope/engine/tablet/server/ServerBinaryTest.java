package org.shardscope.engine.tablet.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ServerBinaryTest {
    private static final Path PATH = Path.of("/opt/db/bin/mysqld");

    @Test
    void tellsTheFamilyFromTheVersionAndNotTheName() {
        assertThat(ServerBinary.parse(PATH, "mysqld  Ver 10.11.6-MariaDB-0+deb12u1 for debian-linux-gnu on x86_64"))
                .hasToString("MariaDB 10.11.6");
        assertThat(ServerBinary.parse(PATH, "/opt/not-MariaDB/mysqld  Ver 8.4.2 for Linux on x86_64 (conda-forge)"))
                .hasToString("MySQL 8.4.2");
    }

    @Test
    void refusesOldServersAndOtherPrograms() {
        assertThatThrownBy(() -> ServerBinary.parse(PATH, "mysqld  Ver 10.6.18-MariaDB for Linux"))
                .hasMessageContaining("is MariaDB 10.6.18. Shardscope needs MariaDB 10.11 or later");
        assertThatThrownBy(() -> ServerBinary.parse(PATH, "mysqld  Ver 5.7.44 for Linux"))
                .hasMessageContaining("is MySQL 5.7.44");
        assertThatThrownBy(() -> ServerBinary.at(Path.of("/bin/sh")))
                .hasMessageContaining("is not a MariaDB or MySQL server");
        assertThatThrownBy(() -> ServerBinary.at(PATH)).hasMessageContaining("is not a program");
    }
}
