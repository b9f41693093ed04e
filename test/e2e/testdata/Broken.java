public class Broken {
    public static void main(String[] args) {
        throw new IllegalStateException("this jar is broken");
    }
}
