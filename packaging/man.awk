# Turns a command's --help into a man page. It needs the variables page, version and see_also.

function escaped(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    gsub(/\^/, "\\(ha", text)
    return "\\&" text
}

function end_examples() {
    if (section == "EXAMPLES")
        print ".EE"
}

function begin(name) {
    end_examples()
    section = name
    print ".SH \"" name "\""
    if (section == "EXAMPLES")
        print ".EX"
}

# "-o, --output FILE" and its text are two spaces or more apart.
function entry(line,    term, argument) {
    sub(/^ +/, "", line)
    match(line, /  +/)
    term = substr(line, 1, RSTART - 1)
    line = substr(line, RSTART + RLENGTH)
    if (match(term, /[^,] /)) {
        argument = " \\fI" escaped(substr(term, RSTART + 2))
        term = substr(term, 1, RSTART)
    }
    print ".TP " (section == "COMMANDS" ? 12 : 4) "\n\\fB" escaped(term) argument "\\fR\n" escaped(line)
}

NR == 1 { usage = substr($0, length("Usage: ") + 1); next }

NR == 2 {
    sub(/\.$/, "")
    print ".TH " toupper(page) " 1 \"\" \"Martlet " version "\" \"User Commands\"\n.nh\n.ad l"
    print ".SH NAME\n" page " \\- " tolower(substr($0, 1, 1)) substr($0, 2)
    print ".SH SYNOPSIS\n" escaped(usage)
    next
}

/^$/ { next }
/^[A-Z][a-z ]*:$/ { begin(toupper(substr($0, 1, length($0) - 1))); next }
section == "EXAMPLES" && /^  / { print escaped(substr($0, 3)); next }
/^  [^ ].*  / { entry($0); next }
/^ / { sub(/^ +/, ""); print escaped($0); next }

{
    if (section != "NOTES")
        begin("NOTES")
    print escaped($0)
}

END {
    if (NR < 2)
        exit 1
    begin("SEE ALSO")
    count = split(see_also, pages, " ")
    for (i = 1; i <= count; i++)
        print ".BR " pages[i] " (1)" (i < count ? "," : "")
    print ".PP\nThe manual and the examples are in the folder that\n.B martlet \\-\\-docs\nprints."
}
