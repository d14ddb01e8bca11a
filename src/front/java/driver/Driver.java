import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Serves the requests of tvla3 (compiler.h), until that ends this process. */
public final class Driver {
    private Driver() {}

    // With no path that leads to a file, javac can load no processor and no plug-in of the user's.
    private static StandardJavaFileManager onlyTheJdk(JavaCompiler javac) throws IOException {
        StandardJavaFileManager files = javac.getStandardFileManager(null, Locale.ROOT, null);
        for (StandardLocation location : List.of(StandardLocation.CLASS_PATH,
                StandardLocation.SOURCE_PATH, StandardLocation.ANNOTATION_PROCESSOR_PATH))
            files.setLocation(location, List.of());
        return files;
    }

    private static void sendBaseModule(Channel channel) throws IOException {
        Path root = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules/java.base");
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path path : (Iterable<Path>) paths::iterator) {
                String name = root.relativize(path).toString();
                if (name.endsWith(".class"))
                    channel.send("class", name.substring(0, name.lastIndexOf('.')), "",
                                 Files.readAllBytes(path));
            }
        }
    }

    public static void main(String[] arguments) throws IOException {
        Channel channel = new Channel(System.in, System.out);
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager jdk = onlyTheJdk(javac);
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(System.out);
        for (List<byte[]> request = channel.receive();; request = channel.ask("done")) {
            try {
                if (Channel.text(request.get(0)).equals("base"))
                    sendBaseModule(channel);
                else
                    new Compilation(javac, jdk, channel).run(Channel.text(request.get(1)));
            } catch (RuntimeException | VirtualMachineError | AssertionError failure) {
                Throwable cause = failure.getCause() == null ? failure : failure.getCause();
                channel.send("error", "", 1, 1, "javac gave up on this file: "
                        + (cause.getMessage() == null ? cause : cause.getMessage()));
            }
        }
    }
}
