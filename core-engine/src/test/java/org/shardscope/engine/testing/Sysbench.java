package org.shardscope.engine.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.shardscope.engine.wire.ServerAddress;

/** The sysbench on the PATH, with one table of 100,000 rows and 8 threads. */
public record Sysbench(ServerAddress target) {
    private static final Pattern RATE = Pattern.compile("transactions: +\\d+ +\\(([\\d.]+) per sec");

    public void prepare() {
        var _ = call("oltp_read_write", "prepare");
    }

    /** Returns transactions a second. */
    public double run(String workload, Duration time) {
        String report = call(workload, "--time=" + time.toSeconds(), "--threads=8", "run");
        Matcher rate = RATE.matcher(report);
        assertThat(rate.find()).as(report).isTrue();
        return Double.parseDouble(rate.group(1));
    }

    private String call(String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                "sysbench",
                "--db-driver=mysql",
                "--mysql-host=" + target.host(),
                "--mysql-port=" + target.port(),
                "--mysql-user=" + target.user(),
                "--mysql-password=" + target.password(),
                "--mysql-db=" + target.database(),
                "--table-size=100000",
                "--auto_inc=off",
                "--db-ps-mode=disable",
                "--rand-type=uniform"));
        command.addAll(List.of(arguments));
        try {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(process.onExit().join().exitValue()).as(output).isZero();
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
