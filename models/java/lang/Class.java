package java.lang;

import tvla3.*;

/** A class is only its name. */
public final class Class<T> {
    private Text name;

    private Class() {}

    public String getName() { return String.of(name); }
    public Class<?> getComponentType() { return java.lang.reflect.Array.componentOf(this); }
    public boolean desiredAssertionStatus() { return false; }

    public String getSimpleName() {
        int start = Math.max(Texts.lastIndexOf(name, Texts.of('.')), Texts.lastIndexOf(name, Texts.of('$'))) + 1;
        if (Natives.characterAt(name, 0) == '[' || Texts.charAt(name, start) <= '9')
            throw Natives.unsupported("the simple name of an array or a local class");
        return String.of(Texts.slice(name, start, Natives.length(name)));
    }
}
