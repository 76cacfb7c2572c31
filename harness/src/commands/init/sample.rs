//! The first puzzle of a new project.

/// A solution in each language, by its file ending. Each prints the sum of a list of numbers.
const SOLUTIONS: [(&str, &str); 8] = [
    ("rs", include_str!("templates/sum.rs")),
    (
        "c",
        "#include <stdio.h>\n\nint main(void) {\n    long long n, number, sum = 0;\n    scanf(\"%lld\", &n);\n    \
         while (n-- > 0 && scanf(\"%lld\", &number) == 1) {\n        sum += number;\n    }\n    \
         printf(\"%lld\\n\", sum);\n}\n",
    ),
    (
        "cpp",
        "#include <iostream>\n\nint main() {\n    long long n, number, sum = 0;\n    std::cin >> n;\n    \
         while (n-- > 0 && std::cin >> number) {\n        sum += number;\n    }\n    std::cout << sum << '\\n';\n}\n",
    ),
    ("py", "n = int(input())\nnumbers = [int(word) for word in input().split()]\nprint(sum(numbers))\n"),
    (
        "java",
        "import java.util.Scanner;\n\npublic class Main {\n    public static void main(String[] args) {\n        \
         Scanner input = new Scanner(System.in);\n        long sum = 0;\n        \
         for (int n = input.nextInt(); n > 0; n--) {\n            sum += input.nextLong();\n        }\n        \
         System.out.println(sum);\n    }\n}\n",
    ),
    (
        "kt",
        "fun main() {\n    readLine()\n    println(readLine()!!.trim().split(\" \").map { it.toLong() }.sum())\n}\n",
    ),
    (
        "go",
        "package main\n\nimport (\n\t\"bufio\"\n\t\"fmt\"\n\t\"os\"\n)\n\nfunc main() {\n\t\
         input := bufio.NewReader(os.Stdin)\n\tvar n, number, sum int64\n\tfmt.Fscan(input, &n)\n\t\
         for ; n > 0; n-- {\n\t\tfmt.Fscan(input, &number)\n\t\tsum += number\n\t}\n\tfmt.Println(sum)\n}\n",
    ),
    (
        "js",
        "const tokens = require(\"fs\").readFileSync(0, \"utf8\").trim().split(/\\s+/);\n\
         console.log(tokens.slice(1).reduce((sum, token) => sum + Number(token), 0));\n",
    ),
];

/// The path and the text of each of its files. `kind` is the usual file ending of the solution's language.
pub fn files(kind: &str, ending: &str) -> Vec<(String, &'static str)> {
    let (_, solution) =
        SOLUTIONS.iter().find(|(known, _)| *known == kind).expect("each built-in language has a sample");
    let name = if ending == "java" { "Main" } else { "main" };
    vec![
        (crate::config::FILE_NAME.to_owned(), include_str!("templates/judge.toml")),
        (format!("solutions/sum/{name}.{ending}"), solution),
        ("cases/sum/sample.in".to_owned(), "3\n1 2 3\n"),
        ("cases/sum/sample.out".to_owned(), "6\n"),
        ("cases/sum/input.spec".to_owned(), include_str!("templates/input.spec")),
    ]
}
