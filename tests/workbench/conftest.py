import pytest

from hoyle.workbench.project import Project


@pytest.fixture
def opened(write):
    """`opened(files)` is the project of a folder that holds them."""

    def opened(files):
        write(files)
        project = Project(["."])
        project.reread()
        assert not project.is_old, project.state["problems"]
        return project

    return opened
