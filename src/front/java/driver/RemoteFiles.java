import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.JavaFileObject.Kind;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardLocation;

/** The files that javac sees of one operand. All but the JDK come from tvla3, and none is written. */
final class RemoteFiles extends ForwardingJavaFileManager<JavaFileManager> {
    private final Channel channel;
    private final Map<String, Input> inputs = new HashMap<>();
    final Map<String, Output> outputs = new LinkedHashMap<>();

    RemoteFiles(JavaFileManager jdk, Channel channel) {
        super(jdk);
        this.channel = channel;
    }

    private static URI uriOf(String name, Kind kind) {
        return URI.create("tvla3:/" + name.hashCode() + kind.extension);
    }

    /** A source or a class file, by its class's name. The operand's own name is empty. */
    final class Input extends SimpleJavaFileObject {
        final String name;
        String text; // once it is read

        private Input(String name, Kind kind) {
            super(uriOf(name, kind), kind);
            this.name = name;
        }

        @Override public String getName() {
            return name.replace('.', '/') + kind.extension;
        }

        // A student may hand in a public class under any name.
        @Override public boolean isNameCompatible(String simpleName, Kind wanted) {
            return wanted == kind && (name.isEmpty() ? !simpleName.contains("-")
                                                     : ("." + name).endsWith("." + simpleName));
        }

        @Override public InputStream openInputStream() throws IOException {
            List<byte[]> reply = channel.ask("read", kind.extension, name);
            if (reply.isEmpty())
                throw new IOException("it cannot be read");
            return new ByteArrayInputStream(reply.get(0));
        }

        @Override public String getCharContent(boolean ignoreErrors) throws IOException {
            if (text == null)
                text = Channel.text(openInputStream().readAllBytes());
            return text;
        }
    }

    static final class Output extends SimpleJavaFileObject {
        final Input source;
        final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        private Output(String name, Input source) {
            super(uriOf(name, Kind.CLASS), Kind.CLASS);
            this.source = source;
        }

        @Override public OutputStream openOutputStream() {
            return bytes;
        }
    }

    Input input(String name, Kind kind) {
        return inputs.computeIfAbsent(name + kind.extension, key -> new Input(name, kind));
    }

    @Override public Iterable<JavaFileObject> list(Location location, String packageName,
            Set<Kind> kinds, boolean recurse) throws IOException {
        if (location != StandardLocation.SOURCE_PATH && location != StandardLocation.CLASS_PATH)
            return super.list(location, packageName, kinds, recurse);
        Kind kind = location == StandardLocation.SOURCE_PATH ? Kind.SOURCE : Kind.CLASS;
        List<JavaFileObject> files = new ArrayList<>();
        if (kinds.contains(kind))
            for (byte[] name : channel.ask("list", kind.extension, packageName))
                files.add(input(Channel.text(name), kind));
        return files;
    }

    @Override public String inferBinaryName(Location location, JavaFileObject file) {
        return file instanceof Input ? ((Input) file).name : super.inferBinaryName(location, file);
    }

    @Override public boolean isSameFile(FileObject a, FileObject b) {
        return a instanceof Input || b instanceof Input ? a == b : super.isSameFile(a, b);
    }

    @Override public boolean contains(Location location, FileObject file) throws IOException {
        return file instanceof Input ? location == StandardLocation.SOURCE_PATH
                                     : super.contains(location, file);
    }

    @Override public JavaFileObject getJavaFileForOutput(Location location, String name, Kind kind,
            FileObject source) {
        Output output = new Output(name, (Input) source);
        outputs.put(name, output);
        return output;
    }
}
